// 1: reduces only at the end
// 2: fills the first row and column with 1, walls or not
// 3: does not look whether the start is a wall
// 4: takes the grid for a square
static char g[1001][1002];
static unsigned long long ways[1001][1001];

static void solve(void) {
    int n = next(), m = next();
    FOR(i, n) if (scanf("%s", g[i]) != 1) return;
    if (FAULT == 4) m = n;
    FOR(i, n) FOR(j, m) {
        if (g[i][j] == '#' && (FAULT != 3 || i + j)) continue;
        ways[i][j] = !(i + j) || (FAULT == 2 && !(i * j)) ? 1 : (i ? ways[i - 1][j] : 0) + (j ? ways[i][j - 1] : 0);
        if (FAULT != 1) ways[i][j] %= 1000000007;
    }
    printf("%llu\n", ways[n - 1][m - 1] % 1000000007);
}

static void witness(void) {
    if (FAULT == 1) { puts("50 50"); FOR(i, 50) repeat(".", 50), puts(""); }
    else puts((char *[]){"", "", "1 3\n.#.", "1 2\n#.", "2 3\n...\n..."}[FAULT]);
}
