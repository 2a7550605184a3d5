// 1: counts equal numbers once
// 2: pairs a number with itself
// 3: counts in 32 bits
// 4: tries every pair
// 5: passes over numbers above k, as if none were negative
static ll a[200000];

static int below(int n, ll value) {
    int low = 0;
    while (low < n) { int middle = (low + n) / 2; if (a[middle] < value) low = middle + 1; else n = middle; }
    return low;
}

static void solve(void) {
    int n = next();
    ll k = next(), total = 0;
    FOR(i, n) a[i] = next();
    qsort(a, n, sizeof *a, by_value);
    FOR(i, n) {
        int among = i + (FAULT == 2), count = below(among, k - a[i] + 1) - below(among, k - a[i]);
        if (FAULT == 4) FOR(j, i) total += a[i] + a[j] == k;
        else if (FAULT != 5 || a[i] <= k) total += FAULT == 1 ? count > 0 : count;
    }
    printf("%lld\n", FAULT == 3 ? (int) total : total);
}

static void witness(void) {
    if (FAULT == 3 || FAULT == 4) puts("200000 2"), row(1, 0, 200000);
    else puts((char *[]){"", "3 3\n1 1 2", "1 2\n1", "", "", "2 1\n-1 2"}[FAULT]);
}
