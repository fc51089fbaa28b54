int answer(void) {
    return missing;
}
