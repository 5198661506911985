// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "flow.h"
#include "lib/util.h"
#include "script.h"

/* Marks what else a callee might have returned. */
#define FROM_ANY_RESULT	(FROM_CALLEE << MAX_SUSPECTS)
/* How many calls may follow the test that decided. */
#define MAX_CLEANUPS	64
#define MAX_KNOWN	65536
#define NO_STEP		SIZE_MAX

/* What a replay found, in terms that hold for every call with the same script. */
struct finding {
	bool fits;
	bool placed;
	bool tested;
	uint32_t sources;
	uint32_t kept;
	enum storing storing;
	size_t reason;
	size_t after;
};

static void replay(struct walk *walk, const struct script *script)
{
	const struct probe *probe = script->call->probe;
	struct machine machine;
	uint64_t body;
	bool probed;

	machine_init(&machine, script->failed->raw);
	if (!script->from_start) {
		for (enum reg reg = 0; reg < NR_REGS; reg++)
			machine.regs[reg].sources = FROM_MEMORY;
		/* Any depth will do that no return comes back to. */
		machine.regs[RSP].bits = INT32_MIN;
		machine.regs[RAX] = script->steps[0].result;
		walk_run(walk, script->steps[0].site, 1, &machine);
		return;
	}
	for (enum reg reg = 0; reg < NR_ARGUMENT_REGS; reg++)
		machine.regs[reg] = value_unknown(reg < probe->nr_args ? 0 : FROM_ARGUMENT);
	if (script->handed != NO_REG)
		machine.regs[script->handed] = machine_number(&machine, (int32_t)script->failed->raw,
							      FROM_ARGUMENT);
	body = function_body(walk->code, node_address(script->call), &probed);
	if (body)
		walk_run(walk, body, 0, &machine);
}

/* Whether every way on from step @index returns the errno, from the state in @machine. */
static bool is_doomed(const struct walk *real, size_t index, const struct machine *machine,
		      uint32_t ignored, bool any_errno)
{
	struct walk walk = { .code = real->code, .route = ROUTE_ANY, .steps = real->steps,
			     .nr_steps = real->nr_steps, .function = real->function,
			     .size = real->size, .ignored = ignored, .any_errno = any_errno };

	walk_run(&walk, real->steps[index].site, 0, machine);
	walk_free(&walk);
	return walk.returns && !walk.unsure && !walk.other_result;
}

static bool is_tested(struct code *code, uint64_t site, struct machine machine)
{
	const struct instruction *instruction;

	machine.regs[RAX] = value_unknown(FROM_ANY_RESULT);
	while ((instruction = code_at(code, site)) &&
	       (instruction->operation < OP_TRAP || instruction->operation > OP_JUMP_IF)) {
		machine_step(&machine, instruction);
		site += instruction->length;
	}
	return machine.flags.operation != OP_OTHER && machine.flags.left.sources & FROM_ANY_RESULT;
}

/* Goes back over the clean-up, to the call after which the function could still have succeeded. */
static void find_place(const struct walk *walk, const struct script *script, struct finding *finding)
{
	for (size_t at = walk->nr_steps; at--;) {
		/* A call that succeeded is not the reason just because it could have failed. */
		uint32_t ignored = node_value(script->nodes[at]).outcome ? 0 : FROM_ANY_RESULT;
		struct machine machine;

		if (!walk->steps[at].site)
			continue;
		if (walk->nr_steps - at > MAX_CLEANUPS || !walk_after(walk, at, &machine))
			return;
		if (!is_doomed(walk, at, &machine, ignored, false)) {
			finding->after = at;
			machine.regs[RAX] = machine_number(&machine, !machine.regs[RAX].bits, 0);
			finding->tested = is_tested(walk->code, walk->steps[at].site, machine) &&
					  !is_doomed(walk, at, &machine, ignored, true);
			break;
		}
		machine.regs[RAX] = value_unknown(FROM_ANY_RESULT);
		if (!is_doomed(walk, at, &machine, ignored, false)) {
			finding->after = at;
			finding->reason = at;
			break;
		}
	}
	finding->placed = true;
}

static struct value result_of(const struct node *call)
{
	enum ks_form form = node_value(call).form;
	enum ks_type type = call->probe->ret;

	if (form == KS_FORM_NONE || type == KS_TYPE_AUTO)
		return value_unknown(0);
	return (struct value){ call->raw, .known = type < KS_TYPE_S32 ? 1 : sizeof(uint32_t) };
}

/* A missed call, or one of another tracer's probes, makes the exact route fail. */
static struct finding examine(struct analysis *analysis, const struct script *script)
{
	struct finding finding = { .reason = NO_STEP, .after = NO_STEP };
	bool own = script->failed == script->call;
	bool pruned = script->call->flags & KS_NODE_PRUNED;
	enum route route = pruned ? ROUTE_LOOSE : ROUTE_EXACT;

	for (; !finding.fits && route <= ROUTE_LOOSE; route++) {
		struct walk walk = { .code = &analysis->code, .route = route, .steps = script->steps,
				     .nr_steps = script->nr_steps,
				     .function = node_address(script->call),
				     .size = script->call->stack->frames[0].size,
				     .returned = result_of(script->call) };

		replay(&walk, script);
		finding.fits = walk.returns && !walk.unsure && (walk.sources || !own);
		finding.sources = walk.sources;
		finding.kept = walk.kept;
		finding.storing = walk.may_store ? STORES_MAYBE : STORES_NOT;
		if (walk.may_store && !walk.may_not_store)
			finding.storing = STORES_SURELY;
		if (finding.fits && own && !pruned && walk.sources & FROM_ITSELF)
			find_place(&walk, script, &finding);
		walk_free(&walk);
	}
	return finding;
}

static struct finding find(struct analysis *analysis, struct script *script)
{
	struct finding *finding;
	uint64_t key;

	if (code_is_empty(&analysis->code) || !script_write(analysis, script))
		return (struct finding){};
	key = script_identity(script);
	finding = map_get(&analysis->summaries, key);
	if (finding)
		return *finding;
	if (analysis->summaries.count == MAX_KNOWN)
		map_free(&analysis->summaries, free);
	finding = xcalloc(1, sizeof(*finding));
	*finding = examine(analysis, script);
	map_put(&analysis->summaries, key, finding);
	return *finding;
}

static const struct node *node_at(const struct script *script, size_t index)
{
	return index < script->nr_steps ? script->nodes[index] : NULL;
}

bool flow_of(struct analysis *analysis, const struct node *call, struct flow *flow)
{
	struct script script = { .call = call, .failed = call };
	struct finding finding = find(analysis, &script);

	*flow = (struct flow){
		.sources = finding.sources,
		.reason = node_at(&script, finding.reason),
		.after = node_at(&script, finding.after),
		.placed = finding.placed,
		.tested = finding.tested,
	};
	for (size_t i = 0; i < script.nr_steps; i++) {
		if (script.steps[i].result.sources & finding.sources & FROM_CALLEES) {
			flow->rival = flow->passed;
			flow->passed = script.nodes[i];
		}
	}
	script_free(&script);
	return finding.fits;
}

enum fate flow_fate(struct analysis *analysis, const struct node *call)
{
	struct script script = { .call = call->parent, .failed = call };
	struct finding finding = find(analysis, &script);
	enum fate fate = FATE_UNKNOWN;

	for (size_t i = 0; finding.fits && i < script.nr_steps; i++) {
		struct value result = script.steps[i].result;

		if (script.nodes[i] == call && result.known && result.sources & FROM_CALLEES)
			fate = result.sources & finding.kept ? FATE_KEPT : FATE_DROPPED;
	}
	script_free(&script);
	return fate;
}

enum storing flow_storing(struct analysis *analysis, const struct node *call, const struct node *failed)
{
	struct script script = { .call = call, .failed = failed };
	struct finding finding = find(analysis, &script);

	script_free(&script);
	return finding.fits ? finding.storing : STORES_NOT;
}

bool flow_echoes(struct analysis *analysis, const struct node *call)
{
	struct flow flow;

	if (node_handed(call, call) == NO_REG)
		return false;
	if (flow_of(analysis, call, &flow))
		return flow.sources & FROM_ARGUMENT && !flow.passed;
	/* An argument of -1 seldom means EPERM. */
	return node_value(call).outcome != EPERM;
}

void analysis_forget(struct analysis *analysis)
{
	code_forget(&analysis->code);
	map_free(&analysis->summaries, free);
	map_free(&analysis->usages, NULL);
}

void analysis_free(struct analysis *analysis)
{
	analysis_forget(analysis);
	code_free(&analysis->code);
}
