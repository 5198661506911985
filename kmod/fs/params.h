/* SPDX-License-Identifier: GPL-2.0 */
/* The module parameters, which set up the default channel. */
#ifndef _KS_PARAMS_H
#define _KS_PARAMS_H

struct ks_channel;

int ks_params_apply(struct ks_channel *channel);

#endif /* _KS_PARAMS_H */
