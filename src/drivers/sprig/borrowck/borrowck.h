/* Checks moves, initialisation and mutability on the control-flow graph. It knows no lifetimes, and
 * so finds no conflict between borrows. */
#pragma once

#include "mir/mir.h"

/* `bodies` are those of build_mir(). */
void borrow_check(Checker *c, VfList bodies);
