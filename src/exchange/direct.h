/* Messages from one rank to one other, which arrive in the order of their sending. Both ranks wait for each
 * other. */
#pragma once

#include "exchange/team.h"

void cm_direct_send(const cm_team *team, size_t receiver, const void *bytes, size_t size);

/* Returns the size of the message, which must fit. */
size_t cm_direct_receive(const cm_team *team, size_t sender, void *room, size_t size);
