// 1: invites every other level
// 2: invites from the leaves up, whoever is free
// 3: sums in 32 bits
// 4: looks through all the guests for the staff of each
static int boss[200001], level[200001], barred[200001];
static ll fun[200001], with[200001], without[200001];

static void solve(void) {
    int n = next();
    ll levels[2] = {0}, greedy = 0;
    for (int i = 2; i <= n; i++) boss[i] = next(), level[i] = !level[boss[i]];
    for (int i = 1; i <= n; i++) with[i] = fun[i] = next(), levels[level[i]] += MAX(fun[i], 0);
    for (int i = n; i; i--) {
        if (!barred[i] && fun[i] > 0) greedy += fun[i], barred[boss[i]] = 1;
        if (FAULT == 4) { for (int j = i + 1; j <= n; j++) if (boss[j] == i) with[i] += without[j], without[i] += MAX(with[j], without[j]); }
        else with[boss[i]] += without[i], without[boss[i]] += MAX(with[i], without[i]);
    }
    ll best = MAX(with[1], without[1]);
    printf("%lld\n", FAULT == 1 ? MAX(levels[0], levels[1]) : FAULT == 2 ? greedy : FAULT == 3 ? (int) best : best);
}

static void witness(void) {
    if (FAULT >= 3) puts("200000"), row(1, 0, 199999), row(1000000, 0, 200000);
    else puts(FAULT == 1 ? "4\n1 2 3\n5 1 1 5" : "2\n1\n5 1");
}
