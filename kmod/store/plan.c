// SPDX-License-Identifier: GPL-2.0

#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/slab.h>

#include "lib/lock.h"
#include "lib/memory.h"
#include "plan.h"

/* Under ks_config_lock. */
static DEFINE_HASHTABLE(plans_by_text, 10);

/* The plan is followed by @items bytes for its fields or tests, and twice the room of @text. */
static struct ks_plan *plan_alloc(size_t items, const char *text, struct ks_error *err)
{
	size_t len = strlen(text) + 1;
	size_t bytes = kmalloc_size_roundup(sizeof(struct ks_plan) + items + 2 * len);
	struct ks_plan *plan;

	if (ks_memory_charge(bytes, "give fewer functions a fetch or where of their own", err))
		return ERR_PTR(-ENOMEM);
	plan = kzalloc(bytes, KS_GFP);
	if (!plan) {
		ks_memory_refund(bytes);
		return ERR_PTR(ks_fail_nomem(err));
	}
	plan->bytes = bytes;
	plan->text = memcpy((void *)(plan + 1) + items, text, len);
	return plan;
}

static struct ks_plan *plan_fields(const char *text, struct ks_error *err)
{
	int nr = ks_fields_parse(NULL, text, err);
	struct ks_plan *plan;

	if (nr <= 0)
		return nr ? ERR_PTR(nr) : NULL;
	plan = plan_alloc(nr * sizeof(*plan->fields), text, err);
	if (IS_ERR(plan))
		return plan;

	plan->fields = (void *)(plan + 1);
	plan->nr = ks_fields_parse(plan->fields, plan->text, err);
	return plan;
}

static struct ks_plan *plan_tests(const char *text, struct ks_error *err)
{
	int nr = ks_tests_parse(NULL, NULL, text, err);
	struct ks_plan *plan;

	if (nr < 0)
		return ERR_PTR(nr);
	plan = plan_alloc(nr * sizeof(*plan->tests), text, err);
	if (IS_ERR(plan))
		return plan;

	plan->tests = (void *)(plan + 1);
	plan->nr = ks_tests_parse(plan->tests, (char *)(plan->tests + nr) + strlen(text) + 1, text,
				  err);
	return plan;
}

static struct ks_plan *plan_steps(const char *text, struct ks_error *err)
{
	int nr = ks_link_parse(NULL, text, err);
	struct ks_plan *plan;

	if (nr <= 0)
		return nr ? ERR_PTR(nr) : NULL;
	plan = plan_alloc(nr * sizeof(*plan->steps), text, err);
	if (IS_ERR(plan))
		return plan;

	plan->steps = (void *)(plan + 1);
	plan->nr = ks_link_parse(plan->steps, text, err);
	return plan;
}

static struct ks_plan *plan_get(const char *text, enum ks_key key, struct pid_namespace *pid_ns,
				struct ks_error *err)
{
	u32 hash = jhash(text, strlen(text), 0);
	struct ks_plan *plan;

	if (!*text)
		return NULL;

	hash_for_each_possible(plans_by_text, plan, node, hash) {
		if (plan->key == key && plan->pid_ns == pid_ns && !strcmp(plan->text, text)) {
			plan->users++;
			return plan;
		}
	}

	if (key == KS_KEY_LINK)
		plan = plan_steps(text, err);
	else
		plan = key == KS_KEY_WHERE ? plan_tests(text, err) : plan_fields(text, err);
	if (!IS_ERR_OR_NULL(plan)) {
		plan->key = key;
		plan->users = 1;
		plan->pid_ns = pid_ns;
		hash_add(plans_by_text, &plan->node, hash);
	}
	return plan;
}

static void plan_put(struct ks_plan *plan)
{
	if (!plan || --plan->users)
		return;
	hash_del(&plan->node);
	ks_memory_refund(plan->bytes);
	kfree(plan);
}

/**
 * ks_plans_get() - find or make the plans for some settings
 * @plans: the result, for ks_plans_put(); unchanged after a failure
 * @settings: have the texts
 * @keys: a bit for each key to look at
 * @pid_ns: the channel's, which must outlive the plans
 * @err: why it failed
 *
 * Context: Process context, under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_plans_get(struct ks_plans *plans, const struct ks_settings *settings, u32 keys,
		 struct pid_namespace *pid_ns, struct ks_error *err)
{
	struct ks_plan *fetch, *where, *link;

	lockdep_assert_held(&ks_config_lock);

	fetch = plan_get(keys & BIT(KS_KEY_FETCH) ? settings->fetch : "", KS_KEY_FETCH, pid_ns, err);
	if (IS_ERR(fetch))
		return PTR_ERR(fetch);
	where = plan_get(keys & BIT(KS_KEY_WHERE) ? settings->where : "", KS_KEY_WHERE, pid_ns, err);
	if (IS_ERR(where)) {
		plan_put(fetch);
		return PTR_ERR(where);
	}
	link = plan_get(keys & BIT(KS_KEY_LINK) ? settings->link : "", KS_KEY_LINK, pid_ns, err);
	if (IS_ERR(link)) {
		plan_put(where);
		plan_put(fetch);
		return PTR_ERR(link);
	}
	*plans = (struct ks_plans){ fetch, where, link };
	return 0;
}

/**
 * ks_plans_hold() - become another user of some plans
 * @plans: a copy of another user's, which now needs its own ks_plans_put()
 *
 * Context: Process context, under ks_config_lock.
 */
void ks_plans_hold(const struct ks_plans *plans)
{
	if (plans->fetch)
		plans->fetch->users++;
	if (plans->where)
		plans->where->users++;
	if (plans->link)
		plans->link->users++;
}

/**
 * ks_plans_put() - stop using some plans
 * @plans: no handler may reach them through this user any more
 *
 * Context: Process context, under ks_config_lock.
 */
void ks_plans_put(const struct ks_plans *plans)
{
	lockdep_assert_held(&ks_config_lock);

	plan_put(plans->fetch);
	plan_put(plans->where);
	plan_put(plans->link);
}
