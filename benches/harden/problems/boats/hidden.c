// 1: does not sort
// 2: pairs the two lightest
// 3: lets a boat take any number of people
// 4: adds two weights in 32 bits
// 5: sorts by insertion
static ll w[200000];

static void solve(void) {
    for (int cases = next(); cases--;) {
        int n = next(), boats = 0;
        ll load = next();
        FOR(i, n) w[i] = next();
        if (FAULT == 5) FOR(i, n) for (int j = i; j && w[j] < w[j - 1]; j--) { ll t = w[j]; w[j] = w[j - 1], w[j - 1] = t; }
        else if (FAULT != 1) qsort(w, n, sizeof *w, by_value);
        for (int i = 0, j = n - 1; i <= j; boats++) {
            if (FAULT == 2) { i += 1 + (i < j && w[i] + w[i + 1] <= load); continue; }
            ll sum = w[j--];
            while (i <= j && (FAULT == 4 ? (int) (sum + w[i]) : sum + w[i]) <= load) {
                sum += w[i++];
                if (FAULT != 3) break;
            }
        }
        printf("%d\n", boats);
    }
}

static void witness(void) {
    if (FAULT == 5) puts("1\n200000 300000"), row(200000, -1, 200000);
    else puts((char *[]){"", "1\n3 5\n5 1 1", "1\n4 5\n1 2 3 4", "1\n3 3\n1 1 1", "1\n2 2000000000\n2000000000 2000000000"}[FAULT]);
}
