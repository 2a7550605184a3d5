// 1: takes 2,000,000,000 for infinity
// 2: takes the roads for two-way
// 3: settles a town when it is first reached
// 4: prints infinity where there is no way
// 5: relaxes the roads once, in the order given
static int head[100001], after[400001], from[400001], to[400001], count, size;
static ll w[400001], dist[100001], key[400002];
static int town[400002];

static void add(int a, int b, ll c) { after[++count] = head[a], head[a] = count, from[count] = a, to[count] = b, w[count] = c; }

static void push(int at) {
    int i = ++size;
    for (; i > 1 && key[i / 2] > dist[at]; i /= 2) key[i] = key[i / 2], town[i] = town[i / 2];
    key[i] = dist[at], town[i] = at;
}

static void pop(void) {
    int i = 1;
    for (int c; (c = 2 * i + (2 * i + 1 < size && key[2 * i + 1] < key[2 * i])) < size && key[c] < key[size]; i = c) key[i] = key[c], town[i] = town[c];
    key[i] = key[size], town[i] = town[size], size--;
}

static void solve(void) {
    int n = next(), m = next();
    ll infinity = FAULT == 1 ? 2000000000 : 1LL << 60;
    FOR(i, m) { int a = next(), b = next(), c = next(); add(a, b, c); if (FAULT == 2) add(b, a, c); }
    for (int i = 2; i <= n; i++) dist[i] = infinity;
    if (FAULT == 5) { for (int e = 1; e <= m; e++) if (dist[from[e]] + w[e] < dist[to[e]]) dist[to[e]] = dist[from[e]] + w[e]; }
    else for (push(1); size;) {
        int at = town[1], is_stale = key[1] > dist[at];
        pop();
        for (int e = is_stale ? 0 : head[at]; e; e = after[e])
            if (FAULT == 3 ? dist[to[e]] == infinity : dist[at] + w[e] < dist[to[e]]) dist[to[e]] = dist[at] + w[e], push(to[e]);
    }
    printf("%lld\n", dist[n] == infinity && FAULT != 4 ? -1 : dist[n]);
}

static void witness(void) {
    puts((char *[]){"", "3 2\n1 2 1000000000\n2 3 1000000000", "2 1\n2 1 1", "3 3\n1 3 9\n1 2 1\n2 3 1", "2 0", "3 2\n2 3 1\n1 2 1"}[FAULT]);
}
