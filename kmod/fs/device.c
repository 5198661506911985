// SPDX-License-Identifier: GPL-2.0

#include <linux/miscdevice.h>
#include <linux/slab.h>

#include "channel/notifier.h"
#include "control.h"
#include "device.h"

struct client {
	struct ks_channel *channel;
	struct ks_control *control;
	struct ks_stream stream;
};

static void client_free(struct client *client)
{
	u64 ticket;

	mutex_lock(&ks_config_lock);
	ks_notifier_resume(client->channel, NULL);
	ks_channel_destroy(client->channel);
	ticket = ks_reaper_ticket();
	mutex_unlock(&ks_config_lock);

	ks_control_free(client->control);
	kfree(client);
	ks_reaper_wait(ticket);
}

static int device_open(struct inode *inode, struct file *file)
{
	struct client *client;
	int ret;

	/* In the initial user namespace, whatever the node's owner and mode. */
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;

	client = kzalloc(sizeof(*client), GFP_KERNEL);
	if (!client)
		return -ENOMEM;

	mutex_lock(&ks_config_lock);
	client->channel = ks_channel_create(false);
	mutex_unlock(&ks_config_lock);
	if (IS_ERR(client->channel)) {
		ret = PTR_ERR(client->channel);
		kfree(client);
		return ret;
	}

	client->control = ks_control_create(client->channel, &client->stream);
	ret = client->control ? ks_stream_open(&client->stream, client->channel, false) : -ENOMEM;
	if (ret) {
		client_free(client);
		return ret;
	}

	file->private_data = client;
	return stream_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct client *client = file->private_data;

	ks_stream_close(&client->stream);
	client_free(client);
	return 0;
}

static ssize_t device_read(struct file *file, char __user *dst, size_t count, loff_t *pos)
{
	struct client *client = file->private_data;

	return ks_stream_read(&client->stream, file, dst, count);
}

static ssize_t device_write(struct file *file, const char __user *src, size_t count, loff_t *pos)
{
	struct client *client = file->private_data;

	return ks_control_write(client->control, src, count);
}

static int device_flush(struct file *file, fl_owner_t id)
{
	struct client *client = file->private_data;

	return ks_control_flush(client->control);
}

static __poll_t device_poll(struct file *file, poll_table *table)
{
	struct client *client = file->private_data;

	return ks_stream_poll(&client->stream, file, table) | EPOLLOUT | EPOLLWRNORM;
}

static const struct file_operations device_fops = {
	.owner = THIS_MODULE,
	.open = device_open,
	.read = device_read,
	.write = device_write,
	.flush = device_flush,
	.poll = device_poll,
	.release = device_release,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &device_fops,
	.mode = 0600,
};

/**
 * ks_device_init() - create /dev/kretstack
 *
 * Context: module init, once nothing else can fail.
 * Return: 0 or a negative errno.
 */
int ks_device_init(void)
{
	return misc_register(&device);
}

/**
 * ks_device_exit() - remove /dev/kretstack
 *
 * Context: module exit. An open file pins the module, so there is none.
 */
void ks_device_exit(void)
{
	misc_deregister(&device);
}
