// 1: goes only down and right
// 2: searches depth first
// 3: prints the distance along the axes if T can be reached
// 4: steps from the end of one row to the start of the next
// 5: keeps distances in a byte
static char g[1002001];
static int dist[1002001], queue[1002001];

static void solve(void) {
    int n = next(), m = next(), head = 0, tail = 0;
    FOR(i, n) if (scanf("%s", g + i * m) != 1) return;
    int s = strchr(g, 'S') - g, t = strchr(g, 'T') - g;
    for (dist[queue[tail++] = s] = 1; head < tail;) {
        int at = FAULT == 2 ? queue[--tail] : queue[head++];
        FOR(d, FAULT == 1 ? 2 : 4) {
            int to = at + (int[]){m, 1, -m, -1}[d], wraps = d % 2 && to / m != at / m;
            if (to >= 0 && to < n * m && (!wraps || FAULT == 4) && g[to] != '#' && !dist[to]) dist[queue[tail++] = to] = dist[at] + 1;
        }
    }
    int steps = FAULT == 3 && dist[t] ? abs(s / m - t / m) + abs(s % m - t % m) : dist[t] - 1;
    printf("%d\n", FAULT == 5 && steps > 0 ? steps % 256 : steps);
}

static void witness(void) {
    if (FAULT == 5) printf("1 302\nS"), repeat(".", 300), puts("T");
    else puts((char *[]){"", "1 2\nTS", "3 3\nS..\n.#.\n.T.", "2 3\nS#T\n...", "2 2\n#S\nT#"}[FAULT]);
}
