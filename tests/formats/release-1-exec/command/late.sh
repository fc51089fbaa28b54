echo early; (sleep 0.1; echo late) &
