#include <stdio.h>

#define N 200005
int head[N], after[2 * N], target[2 * N], weight[2 * N], edges;
long long best;

void add(int from, int to, int w) {
    edges++;
    after[edges] = head[from];
    head[from] = edges;
    target[edges] = to;
    weight[edges] = w;
}

long long deepest(int at, int parent) {
    long long first = 0;
    for (int e = head[at]; e != 0; e = after[e]) {
        if (target[e] == parent) continue;
        long long down = deepest(target[e], at) + weight[e];
        if (first + down > best) best = first + down;
        if (down > first) first = down;
    }
    return first;
}

int main(void) {
    int n, a, b, w;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        scanf("%d %d %d", &a, &b, &w);
        add(a, b, w);
        add(b, a, w);
    }
    deepest(1, 0);
    printf("%lld\n", best);
}
