number answer(void) { return 42; }
