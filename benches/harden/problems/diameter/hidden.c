// 1: sums in 32 bits
// 2: takes the first end of each edge for the parent
// 3: starts the second search from the vertex that is the most edges away
// 4: searches from every vertex
static int head[200001], after[400001], to[400001], w[400001], count, far;
static ll most;

static void add(int a, int b, int c) { after[++count] = head[a], head[a] = count, to[count] = b, w[count] = c; }

static void search(int at, int from, ll depth, int by_edges) {
    if (FAULT == 1) depth = (int) depth;
    if (depth > most) most = depth, far = at;
    for (int e = head[at]; e; e = after[e]) if (to[e] != from) search(to[e], at, depth + (by_edges ? 1 : w[e]), by_edges);
}

static ll height(int at) {
    ll first = 0;
    for (int e = head[at]; e; e = after[e]) { ll down = height(to[e]) + w[e]; most = MAX(most, first + down); first = MAX(first, down); }
    return first;
}

static void solve(void) {
    int n = next();
    FOR(i, n - 1) { int a = next(), b = next(), c = next(); add(a, b, c); if (FAULT != 2) add(b, a, c); }
    if (FAULT == 2) height(1);
    else if (FAULT == 4) FOR(i, n) search(i + 1, 0, 0, 0);
    else far = 1, search(1, 0, 0, FAULT == 3), most = 0, search(far, 0, 0, 0);
    printf("%lld\n", most);
}

static void witness(void) {
    if (FAULT == 4) { puts("200000"); FOR(i, 199999) printf("1 %d 1\n", i + 2); }
    else puts((char *[]){"", "4\n1 2 1000000000\n2 3 1000000000\n3 4 1000000000", "2\n2 1 1", "5\n1 2 1\n2 3 1\n1 4 9\n1 5 9"}[FAULT]);
}
