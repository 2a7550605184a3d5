// 1: looks only at the rivals of person 1, and theirs
// 2: passes over people without rivals
// 3: shifts 1 left by the number of parts
// 4: colours each pair as it comes
static int head[100001], after[400001], to[400001], count, team[100001], clash;

static void add(int a, int b) { after[++count] = head[a], head[a] = count, to[count] = b; }

static void colour(int at, int own) {
    team[at] = own;
    for (int e = head[at]; e; e = after[e]) if (!team[to[e]]) colour(to[e], -own); else clash |= team[to[e]] == own;
}

static void solve(void) {
    static int early[100001];
    int n = next(), m = next(), parts = 0;
    ll ways = 1;
    FOR(i, m) {
        int a = next(), b = next();
        add(a, b), add(b, a);
        if (!early[a]) early[a] = early[b] ? -early[b] : 1;
        if (!early[b]) early[b] = -early[a];
        clash |= FAULT == 4 && early[a] == early[b];
    }
    for (int i = 1; i <= (FAULT == 1 ? 1 : n); i++) if (!team[i] && (FAULT != 2 || head[i])) colour(i, 1), parts++, ways = ways * 2 % 1000000007;
    printf("%lld\n", clash ? 0 : FAULT == 3 ? (1LL << parts % 64) % 1000000007 : ways);
}

static void witness(void) { puts((char *[]){"", "2 0", "1 0", "70 0", "4 3\n1 2\n3 4\n1 3"}[FAULT]); }
