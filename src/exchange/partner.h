/* Ranks work in pairs, so that one which has finished can take over from one which is slower.
 *
 * A rank with no work left asks its partner for more. The partner looks now and then, and answers only if it
 * has work to spare. When both have asked, both are done. The middle one of an odd number is alone. */
#pragma once

#include "exchange/team.h"

/* Not collective: whether the partner is waiting for work. */
bool cm_partner_is_idle(const cm_team *team);

/* Answers an idle partner. The work is not empty, and fits the room that the partner asks with. */
void cm_partner_give(const cm_team *team, cm_text work);

/* Asks for work, and waits until it has come to `room`. Returns its size, or 0 if the partner has none left
 * either. Both must go on asking until then, also after an error. */
size_t cm_partner_ask(const cm_team *team, char *room, size_t size);

/* Collective: returns the partner's value. */
uint64_t cm_partner_swap(const cm_team *team, uint64_t value);
