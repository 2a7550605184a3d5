// 1: does not count overlaps
// 2: misses the last place
// 3: compares sums of letters
// 4: starts over after a mismatch without going back
// 5: compares at every place
static char t[500001], w[500001];

static void solve(void) {
    if (scanf("%s %s", t, w) != 2) return;
    int n = strlen(t), m = strlen(w), count = 0, free_from = 0, k = 0;
    ll modulus = 1000000000000000003, base = FAULT == 3 ? 1 : 131, wanted = 0, hash = 0, power = 1;
    FOR(i, m) wanted = ((__int128) wanted * base + w[i]) % modulus, power = (__int128) power * base % modulus;
    FOR(i, n - (FAULT == 2)) {
        hash = (((__int128) hash * base + t[i] - (__int128) power * (i >= m ? t[i - m] : 0)) % modulus + modulus) % modulus;
        if (FAULT == 4) { k = t[i] == w[k] ? k + 1 : t[i] == w[0]; if (k == m) count++, k = m > 1 && t[i] == w[0]; }
        else if (FAULT == 5) { for (k = 0; k < m && t[i + k] == w[k];) k++; count += k == m; }
        else if (i + 1 >= m && hash == wanted && (FAULT != 1 || i + 1 - m >= free_from)) count++, free_from = i + 1;
    }
    printf("%d\n", count);
}

static void witness(void) {
    if (FAULT == 5) repeat("a", 500000), puts(""), repeat("a", 250000), puts("");
    else puts((char *[]){"", "aaa\naa", "ab\nb", "ba\nab", "aaab\naab"}[FAULT]);
}
