// SPDX-License-Identifier: GPL-2.0
// Zoom, search and the choice of an outcome, for the flame graph that svg.c draws.
"use strict";

const group = document.getElementById("boxes");
const details = document.getElementById("details");
const keys = [...document.querySelectorAll("[data-outcome]")];
const padding = Number(group.dataset.padding);
const charWidth = Number(group.dataset.charWidth);
const boxes = readBoxes();
const root = boxes[0];
const margin = Number(root.rect.getAttribute("x"));
const span = Number(root.rect.getAttribute("width"));
const view = { zoom: root, outcome: null, query: "" };

// Each box comes after its parent, and a box with no children is an outcome.
function readBoxes() {
	const lastInRow = [];

	return [...group.children].map((element) => {
		const [title, rect, label] = element.children;
		const row = Number(element.dataset.row);
		const box = {
			element, rect, label,
			tooltip: title.textContent,
			name: title.textContent.split("\n")[0],
			fullWeight: Number(element.dataset.weight),
			fill: rect.getAttribute("fill"),
			parent: lastInRow[row - 1],
			children: [],
		};

		lastInRow[row] = box;
		box.parent?.children.push(box);
		element.addEventListener("click", () => show({ zoom: box }));
		element.addEventListener("mouseenter", () => describe(box));
		return box;
	});
}

function describe(box) {
	details.textContent = box.tooltip.replaceAll("\n", "  |  ");
}

function weigh(box) {
	const chosen = !view.outcome || box.name === view.outcome.dataset.outcome;

	box.weight = box.children.length || !chosen ? 0 : box.fullWeight;
	for (const child of box.children)
		box.weight += weigh(child);
	return box.weight;
}

function draw(box, x, width, faded) {
	const room = Math.floor((width - 2 * padding) / charWidth);
	const short = room > 2 ? box.name.slice(0, room - 1) + "\u2026" : "";

	box.element.classList.remove("hidden");
	box.element.classList.toggle("faded", faded);
	box.rect.setAttribute("x", x);
	box.rect.setAttribute("width", width);
	box.rect.setAttribute("fill", view.outcome?.firstChild.getAttribute("fill") ?? box.fill);
	box.label.setAttribute("x", x + padding);
	box.label.textContent = box.name.length <= room ? box.name : short;
}

function drawTree(box, x, width) {
	draw(box, x, width, false);
	for (const child of box.children.filter((each) => each.weight)) {
		const share = width * child.weight / box.weight;

		drawTree(child, x, share);
		x += share;
	}
}

// What is not a regular expression, such as "[ext4", is looked for as it is.
function matcher(query) {
	try {
		const pattern = new RegExp(query);

		return (name) => pattern.test(name);
	} catch {
		return (name) => name.includes(query);
	}
}

// Returns the weight that matches, counting a stack once however many of its frames do.
function highlight(box, matches) {
	const found = box !== root && matches(box.name);
	const above = box.children.reduce((sum, child) => sum + highlight(child, matches), 0);

	box.element.classList.toggle("match", found);
	return found ? box.weight : above;
}

function show(change) {
	Object.assign(view, change);
	weigh(root);
	for (const box of boxes)
		box.element.classList.add("hidden");
	for (let box = view.zoom.parent; box; box = box.parent)
		draw(box, margin, span, true);
	drawTree(view.zoom, margin, span);
	for (const key of keys)
		key.classList.toggle("faded", Boolean(view.outcome) && key !== view.outcome);

	const matched = highlight(root, view.query ? matcher(view.query) : () => false);
	const share = (100 * matched / (root.weight || 1)).toFixed(1);

	searchButton.textContent = view.query ? `Search: ${share}% match` : "Search";
	resetButton.classList.toggle("hidden", view.zoom === root && !view.outcome && !view.query);
}

function search() {
	show({ query: prompt("Search for a regular expression:", view.query) ?? view.query });
}

function reset() {
	show({ zoom: root, outcome: null, query: "" });
}

// Made here, so that a picture whose script does not run has no dead buttons.
function addButton(id, y, action) {
	const button = document.createElementNS(group.namespaceURI, "text");

	for (const [name, value] of Object.entries({ id, y, x: margin + span, class: "button" }))
		button.setAttribute(name, value);
	button.addEventListener("click", action);
	group.before(button);
	return button;
}

const searchButton = addButton("search", 24, search);
const resetButton = addButton("reset", 44, reset);

searchButton.textContent = "Search";
resetButton.textContent = "Reset";
resetButton.classList.add("hidden");
details.textContent = "Click a frame to zoom in, or an outcome in the legend to see only its paths.";
for (const key of keys)
	key.addEventListener("click", () => {
		show({ zoom: root, outcome: view.outcome === key ? null : key });
	});
window.addEventListener("keydown", (event) => {
	if (event.key === "Escape") {
		reset();
	} else if (event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey))) {
		event.preventDefault();
		search();
	}
});
