// SPDX-License-Identifier: GPL-2.0
#include "cmd/command.h"
#include "question.h"

static int hear_out(struct question *question)
{
	struct source *source = session_source(question->session);
	struct event event;
	int result;

	while ((result = source_next(source, &event)) > 0) {
		if (question->take(question, &event))
			return -1;
		if (event.type == EVENT_STATS)
			output_event(&question->out, &event);
	}
	if (!result && question->answer)
		question->answer(question);
	return result;
}

int question_run(struct question *question, const struct options *options)
{
	int result, status;

	question->options = options;
	question->json = options->format == &format_json;
	if (!question->json && options->format != &format_text)
		return usage_error(options, "%s writes text or json, not %s",
				   options->command->name, options->format->name);
	question->session = session_open(options, MODE_STREAM);
	if (!question->session)
		return -1;
	result = question->choose(question) ?: output_open(&question->out, options);
	if (!result) {
		result = session_start(question->session) ?: hear_out(question);
		result |= output_close(&question->out);
	}
	status = session_close(question->session);
	return result && status >= 0 ? -1 : status;
}

const char *question_depth(const struct options *options)
{
	return options->depth == DEPTH_FULL ? "depth=127" : "";
}
