// SPDX-License-Identifier: GPL-2.0
/*
 * An open file pins the module, and the files go only when the module does, so
 * they need none of debugfs's protection against removal.
 */

#include <linux/debugfs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "control.h"
#include "debugfs.h"
#include "error_log.h"
#include "print.h"
#include "report.h"
#include "stats.h"

static struct dentry *directory;

static int check_access(const struct file *file)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	return file->f_mode & FMODE_WRITE && !file->f_op->write ? -EACCES : 0;
}

/* Files that are written whole when they are opened. */

struct report {
	struct ks_buf text;
	struct ks_control *control;	/* of the control file, if it is open for writing */
};

typedef int (*report_fn)(struct ks_channel *channel, struct ks_buf *out);

static int report_release(struct inode *inode, struct file *file)
{
	struct report *report = file->private_data;

	ks_control_free(report->control);
	ks_buf_free(&report->text);
	kfree(report);
	return 0;
}

static int report_fill(struct report *report, struct ks_channel *channel, report_fn fill)
{
	int ret;

	if (mutex_lock_killable(&ks_config_lock))
		return -EINTR;
	ret = fill(channel, &report->text);
	mutex_unlock(&ks_config_lock);
	return ret;
}

static int report_open(struct inode *inode, struct file *file, report_fn fill)
{
	struct report *report;
	int ret = check_access(file);

	if (ret)
		return ret;

	report = kzalloc(sizeof(*report), GFP_KERNEL);
	if (!report)
		return -ENOMEM;
	file->private_data = report;

	if (file->f_mode & FMODE_WRITE) {
		report->control = ks_control_create(inode->i_private, NULL);
		ret = report->control ? 0 : -ENOMEM;
	}
	if (!ret && file->f_mode & FMODE_READ)
		ret = report_fill(report, inode->i_private, fill);
	if (ret)
		report_release(inode, file);
	return ret;
}

static ssize_t report_read(struct file *file, char __user *dst, size_t count, loff_t *pos)
{
	struct report *report = file->private_data;

	return simple_read_from_buffer(dst, count, pos, report->text.data, report->text.len);
}

static ssize_t control_write(struct file *file, const char __user *src, size_t count, loff_t *pos)
{
	struct report *report = file->private_data;

	return ks_control_write(report->control, src, count);
}

static int control_flush(struct file *file, fl_owner_t id)
{
	struct report *report = file->private_data;

	return report->control ? ks_control_flush(report->control) : 0;
}

#define DEFINE_REPORT(name, fill, ...)						\
	static int name##_open(struct inode *inode, struct file *file)		\
	{									\
		return report_open(inode, file, fill);				\
	}									\
	static const struct file_operations name##_fops = {			\
		.owner = THIS_MODULE,						\
		.open = name##_open,						\
		.read = report_read,						\
		.llseek = default_llseek,					\
		.release = report_release,					\
		__VA_ARGS__							\
	}

DEFINE_REPORT(stats, ks_stats_print);
DEFINE_REPORT(stats_raw, ks_stats_raw);
DEFINE_REPORT(functions, ks_stats_print_functions);
DEFINE_REPORT(counts, ks_report_counts);
DEFINE_REPORT(inflight, ks_report_inflight);
DEFINE_REPORT(error_log, ks_error_log_print);
DEFINE_REPORT(control, ks_report_commands, .write = control_write, .flush = control_flush);

/* trace: a copy of the ring, made at open and printed as it is read. */

struct snapshot {
	struct ks_channel *channel;
	u32 epoch;
	bool partial;
	struct ks_buf calls;
	struct ks_buf order;
	struct ks_buf text;
};

static void *trace_at(struct snapshot *snapshot, loff_t pos)
{
	const struct ks_rec_call **order = (const struct ks_rec_call **)snapshot->order.data;

	if (snapshot->partial && !pos--)
		return SEQ_START_TOKEN;

	/* After a clear, the ids in the copy mean nothing. */
	if (snapshot->epoch != snapshot->channel->sink.epoch ||
	    pos >= snapshot->order.len / sizeof(*order))
		return NULL;
	return (void *)order[pos];
}

static void *trace_start(struct seq_file *seq, loff_t *pos)
{
	struct snapshot *snapshot = seq->private;

	mutex_lock(&snapshot->channel->read_lock);
	return trace_at(snapshot, *pos);
}

static void *trace_next(struct seq_file *seq, void *call, loff_t *pos)
{
	return trace_at(seq->private, ++*pos);
}

static void trace_stop(struct seq_file *seq, void *call)
{
	struct snapshot *snapshot = seq->private;

	mutex_unlock(&snapshot->channel->read_lock);
}

static int trace_show(struct seq_file *seq, void *item)
{
	struct snapshot *snapshot = seq->private;
	struct ks_channel *channel = snapshot->channel;
	const struct ks_rec_call *call = item;

	if (item == SEQ_START_TOKEN) {
		seq_puts(seq, "[LOST SOME RECORDS]\n");
		return 0;
	}

	snapshot->text.len = 0;
	ks_print_call(&snapshot->text, call, ks_sites_find(&channel->roster.sites, call->probe),
		      ks_store_stack(channel->sink.store, call));
	if (ks_buf_settle(&snapshot->text, 0))
		return -ENOMEM;

	seq_write(seq, snapshot->text.data, snapshot->text.len);
	return 0;
}

static const struct seq_operations trace_ops = {
	.start = trace_start,
	.next = trace_next,
	.stop = trace_stop,
	.show = trace_show,
};

static int trace_release(struct inode *inode, struct file *file)
{
	struct snapshot *snapshot = ((struct seq_file *)file->private_data)->private;

	ks_buf_free(&snapshot->calls);
	ks_buf_free(&snapshot->order);
	ks_buf_free(&snapshot->text);
	return seq_release_private(inode, file);
}

static int trace_open(struct inode *inode, struct file *file)
{
	struct ks_channel *channel = inode->i_private;
	struct snapshot *snapshot;
	int ret = check_access(file);

	if (ret)
		return ret;

	snapshot = __seq_open_private(file, &trace_ops, sizeof(*snapshot));
	if (!snapshot)
		return -ENOMEM;

	mutex_lock(&channel->read_lock);
	snapshot->channel = channel;
	snapshot->epoch = channel->sink.epoch;
	if (ks_store_has_ring(channel->sink.store))
		ret = ks_ring_snapshot(&channel->sink.store->ring, &snapshot->calls, &snapshot->order,
				       &snapshot->partial);
	mutex_unlock(&channel->read_lock);

	if (ret)
		trace_release(inode, file);
	return ret;
}

static const struct file_operations trace_fops = {
	.owner = THIS_MODULE,
	.open = trace_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = trace_release,
};

/* trace_pipe and trace_raw. */

static int consumer_open(struct inode *inode, struct file *file, bool text)
{
	struct ks_stream *stream;
	int ret = check_access(file);

	if (ret)
		return ret;

	stream = kmalloc(sizeof(*stream), GFP_KERNEL);
	ret = stream ? ks_stream_open(stream, inode->i_private, text) : -ENOMEM;
	if (ret) {
		kfree(stream);
		return ret;
	}

	file->private_data = stream;
	return stream_open(inode, file);
}

static int trace_pipe_open(struct inode *inode, struct file *file)
{
	return consumer_open(inode, file, true);
}

static int trace_raw_open(struct inode *inode, struct file *file)
{
	return consumer_open(inode, file, false);
}

static ssize_t consumer_read(struct file *file, char __user *dst, size_t count, loff_t *pos)
{
	return ks_stream_read(file->private_data, file, dst, count);
}

static __poll_t consumer_poll(struct file *file, poll_table *table)
{
	return ks_stream_poll(file->private_data, file, table);
}

static int consumer_release(struct inode *inode, struct file *file)
{
	ks_stream_close(file->private_data);
	kfree(file->private_data);
	return 0;
}

#define CONSUMER_FOPS(opener) {						\
	.owner = THIS_MODULE, .open = opener, .read = consumer_read,	\
	.poll = consumer_poll, .release = consumer_release,			\
}

static const struct file_operations trace_pipe_fops = CONSUMER_FOPS(trace_pipe_open);
static const struct file_operations trace_raw_fops = CONSUMER_FOPS(trace_raw_open);

/**
 * ks_debugfs_init() - create the debugfs files
 * @channel: the default channel, which must outlive them
 *
 * The private channels work without these, so a failure is not an error.
 *
 * Context: module init, once nothing else can fail.
 */
void ks_debugfs_init(struct ks_channel *channel)
{
	static const struct {
		const char *name;
		const struct file_operations *fops;
	} files[] = {
		{ "trace", &trace_fops },
		{ "trace_pipe", &trace_pipe_fops },
		{ "trace_raw", &trace_raw_fops },
		{ "stats", &stats_fops },
		{ "stats_raw", &stats_raw_fops },
		{ "functions", &functions_fops },
		{ "counts", &counts_fops },
		{ "inflight", &inflight_fops },
		{ "control", &control_fops },
		{ "error_log", &error_log_fops },
	};

	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	/* Lockdown lets a debugfs file be opened only if its mode is read-only. */
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		debugfs_create_file_unsafe(files[i].name, files[i].fops->write ? 0600 : 0400,
					   directory, channel, files[i].fops);
}

/**
 * ks_debugfs_exit() - remove the debugfs files
 *
 * Context: module exit.
 */
void ks_debugfs_exit(void)
{
	debugfs_remove(directory);
}
