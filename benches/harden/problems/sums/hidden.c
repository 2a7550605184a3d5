// 1: adds where it should set
// 2: does not remember the value that it set
// 3: sums in 32 bits
// 4: sums item by item
static ll item[200001], block[401];

static void solve(void) {
    int n = next(), q = next();
    static ll first[200001];
    for (int i = 1; i <= n; i++) block[i / 512] += first[i] = item[i] = next();
    while (q--) {
        int kind = next(), a = next(), b = next();
        ll sum = 0, change = FAULT == 1 ? b : b - (FAULT == 2 ? first : item)[a];
        if (kind == 1) { item[a] += change, block[a / 512] += change; continue; }
        while (a <= b) if (FAULT != 4 && a % 512 == 0 && a + 511 <= b) sum += block[a / 512], a += 512; else sum += item[a++];
        printf("%lld\n", FAULT == 3 ? (int) sum : sum);
    }
}

static void witness(void) {
    if (FAULT == 4) puts("200000 200000"), row(1, 0, 200000), repeat("2 1 200000\n", 200000);
    else puts((char *[]){"", "1 2\n1\n1 1 1\n2 1 1", "1 3\n0\n1 1 1\n1 1 1\n2 1 1", "3 1\n1000000000 1000000000 1000000000\n2 1 3"}[FAULT]);
}
