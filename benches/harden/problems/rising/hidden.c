// 1: lets equal numbers follow one another
// 2: takes each number that is above the last one taken
// 3: starts from 0, as if all were positive
// 4: the quadratic recurrence
static ll a[200000], ends[200001];

static void solve(void) {
    int n = next(), longest = 0;
    FOR(i, n) {
        a[i] = next();
        if (FAULT == 4) { FOR(j, i) if (a[j] < a[i]) ends[i] = MAX(ends[i], ends[j]); ends[i]++; longest = MAX(longest, ends[i]); continue; }
        int low = 0, high = longest;
        while (low < high) { int middle = (low + high) / 2; if (ends[middle] < a[i] + (FAULT == 1)) low = middle + 1; else high = middle; }
        if ((FAULT == 2 && low < longest) || (FAULT == 3 && a[i] <= 0)) continue;
        ends[low] = a[i];
        longest = MAX(longest, low + 1);
    }
    printf("%d\n", longest);
}

static void witness(void) {
    if (FAULT == 4) puts("200000"), row(1, 1, 200000);
    else puts((char *[]){"", "2\n1 1", "3\n9 1 2", "2\n-2 -1"}[FAULT]);
}
