mod requested;
