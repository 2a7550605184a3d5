// 1: counts all the matched pairs
// 2: counts from the left only
// 3: reads 100,000 characters
// 4: starts afresh from each place
static char s[1000001];

static void solve(void) {
    if (scanf(FAULT == 3 ? "%100000s" : "%s", s) != 1) return;
    int n = strlen(s), best = 0;
    if (FAULT == 1) { int open = 0; FOR(i, n) if (s[i] == '(') open++; else if (open) open--, best += 2; }
    else if (FAULT == 4) FOR(i, n) for (int j = i, depth = 0; j < n && depth >= 0; j++) { depth += s[j] == '(' ? 1 : -1; if (!depth) best = MAX(best, j - i + 1); }
    else FOR(back, 2 - (FAULT == 2)) {
        int open = 0, shut = 0;
        FOR(i, n) {
            s[back ? n - 1 - i : i] == "()"[back] ? open++ : shut++;
            if (shut > open) open = shut = 0;
            if (shut == open) best = MAX(best, 2 * open);
        }
    }
    printf("%d\n", best);
}

static void witness(void) {
    if (FAULT >= 3) repeat("()", 500000), puts("");
    else puts(FAULT == 1 ? "())()" : "(()");
}
