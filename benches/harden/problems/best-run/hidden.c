// 1: allows the empty run
// 2: sums in 32 bits
// 3: tries every run
// 4: notes a run only when a negative number ends it
static ll a[200000];

static void solve(void) {
    int n = next();
    FOR(i, n) a[i] = next();
    ll best = FAULT == 1 ? 0 : a[0], sum = 0, least = 0;
    FOR(i, n) {
        if (FAULT == 3) { sum = 0; for (int j = i; j < n; j++) sum += a[j], best = MAX(best, sum); continue; }
        sum += a[i];
        ll run = FAULT == 2 ? (int) (sum - least) : sum - least;
        if (FAULT != 4 || a[i + 1 < n ? i + 1 : i] < 0) best = MAX(best, run);
        if (sum < least) least = sum;
    }
    printf("%lld\n", best);
}

static void witness(void) {
    if (FAULT == 3) puts("200000"), row(1, 1, 200000);
    else puts((char *[]){"", "1\n-1", "3\n1000000000 1000000000 1000000000", "", "2\n1 1"}[FAULT]);
}
