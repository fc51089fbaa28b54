number answer(void);
