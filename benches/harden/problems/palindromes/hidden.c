// 1: forgets those of even length
// 2: goes on past a mismatch
// 3: counts in 16 bits
// 4: counts each centre at most twice beyond its letter
static char s[2001];

static void solve(void) {
    int n = next(), count = 0;
    if (scanf("%s", s) != 1) return;
    FOR(centre, n) FOR(even, 2 - (FAULT == 1)) {
        for (int l = centre, r = centre + even; l >= 0 && r < n && (FAULT != 4 || r - l < 5); l--, r++) {
            if (s[l] == s[r]) count++;
            else if (FAULT != 2) break;
        }
    }
    printf("%d\n", FAULT == 3 ? (short) count : count);
}

static void witness(void) {
    if (FAULT >= 3) puts("2000"), repeat("a", 2000), puts("");
    else puts(FAULT == 1 ? "2\naa" : "4\nabca");
}
