#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
const ll INF = 1e18;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int i = 0; i < m; i++) {
        int a, b, w;
        scanf("%d %d %d", &a, &b, &w);
        roads[a].push_back({b, w});
    }
    vector<ll> dist(n + 1, INF);
    priority_queue<pair<ll, int>> heap;
    dist[1] = 0;
    heap.push({0, 1});
    while (!heap.empty()) {
        auto [key, at] = heap.top();
        heap.pop();
        if (-key > dist[at]) continue;
        for (auto [to, w] : roads[at]) {
            if (dist[at] + w < dist[to]) {
                dist[to] = dist[at] + w;
                heap.push({-dist[to], to});
            }
        }
    }
    cout << (dist[n] == INF ? -1 : dist[n]) << "\n";
}
