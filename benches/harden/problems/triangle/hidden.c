// 1: takes a flat triangle for one
// 2: takes the last side for the longest
// 3: squares in 32 bits
// 4: compares a rounded square root
static void solve(void) {
    ll s[3] = {0};
    FOR(i, 3) s[i] = next();
    if (FAULT != 2) qsort(s, 3, sizeof *s, by_value);
    ll excess = s[0] * s[0] + s[1] * s[1] - s[2] * s[2];
    if (FAULT == 3) excess = (ll) (int) (s[0] * s[0] + s[1] * s[1]) - (int) (s[2] * s[2]);
    if (FAULT == 4) excess = (ll) sqrt(s[0] * s[0] + s[1] * s[1]) - s[2];
    puts(s[0] + s[1] + (FAULT == 1) <= s[2] ? "impossible" : !excess ? "right" : excess > 0 ? "acute" : "obtuse");
}

static void witness(void) { puts((char *[]){"", "1 2 3", "5 4 3", "40000 40000 40000", "1 1 1"}[FAULT]); }
