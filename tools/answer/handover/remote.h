/* SPDX-License-Identifier: GPL-2.0 */
/* The other side of a hand-over, and the rules that find it: one for each way that errors come back. */
#ifndef KRETSTACK_ANSWER_HANDOVER_REMOTE_H
#define KRETSTACK_ANSWER_HANDOVER_REMOTE_H

#include "answer/failures/failures.h"
#include "sightings.h"

/* Where did the origin of a cause get its errno? */
struct question {
	struct sightings *sightings;
	struct analysis *analysis;
	struct tree *own;		/* that of the program's call, as it came */
	const struct cause *cause;
	int32_t error;			/* the origin's */
};

/* All zeroes is none. */
struct remote {
	struct spot spot;		/* its tree is held */
	bool has_failed;		/* so its error is followed down; otherwise it is the origin */
	struct joint joint;
	struct passage passage;		/* its dropper is in @spot's tree */
};

/* Each gives false, and leaves @remote alone, unless it has found it. */
bool remote_of_socket(const struct question *question, struct remote *remote);
bool remote_of_file(const struct question *question, struct remote *remote);
bool remote_of_io(const struct question *question, struct remote *remote);
bool remote_of_work(const struct question *question, struct remote *remote);
bool remote_of_waker(const struct question *question, struct remote *remote);

/* For a reader of a file's writeback error, if no such error was stored during the run. */
bool file_error_is_older(const struct question *question);

/* The same for what no call has failed of. @own may be NULL. */
void remote_at_io_error(const struct sightings *sightings, struct tree *own, struct sighting *error,
			struct remote *remote);
void remote_at_socket_error(const struct sightings *sightings, struct sighting *error, struct remote *remote);
void remote_at_drop(struct sighting *drop, struct remote *remote);

/* The errno of a ROLE_IO_ERROR or a ROLE_SOCKET_ERROR, or 0. */
int32_t io_errno(const struct sighting *error);
int32_t socket_errno(const struct sighting *error);

/* The last of @socket's packets to be dropped by @time_ns, if it has received none since; or NULL. */
struct sighting *unanswered_drop(const struct sightings *sightings, uint64_t socket, uint64_t time_ns);
/* Whether the socket of @drop has received a packet since, before it was freed. */
bool is_answered_later(const struct sightings *sightings, const struct sighting *drop);

/* Parts that the rules share. @helpers are prefixes of names, and end with NULL. */
bool is_helper(const char *function, const char *const *helpers);
/* @node, or its outermost ancestor that is reached through helpers alone. */
const struct node *above_helpers(const struct node *node, const char *const *helpers);
/* Makes the origin the function that called @spot, through any helpers. It may have only a frame. */
void remote_at_caller(struct remote *remote, struct spot spot, const char *const *helpers);
void remote_at_failure(struct remote *remote, struct tree *tree, const struct node *failed);
/* Takes the device's name from a clue of @call's. Gives false if it has none. */
bool remote_name_device(struct remote *remote, const struct node *call, const char *clue);
bool call_has_argument(const struct node *call, uint64_t value);

#endif
