#include <bits/stdc++.h>
using namespace std;

int dist[1005][1005];

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> g(n);
    queue<pair<int, int>> q;
    for (int i = 0; i < n; i++) {
        cin >> g[i];
        for (int j = 0; j < m; j++) {
            dist[i][j] = g[i][j] == 'S' ? 0 : -1;
            if (g[i][j] == 'S') q.push({i, j});
        }
    }
    int dr[] = {1, -1, 0, 0}, dc[] = {0, 0, 1, -1}, answer = -1;
    while (!q.empty()) {
        auto [r, c] = q.front();
        q.pop();
        if (g[r][c] == 'T') answer = dist[r][c];
        for (int d = 0; d < 4; d++) {
            int y = r + dr[d], x = c + dc[d];
            if (y < 0 || y >= n || x < 0 || x >= m) continue;
            if (g[y][x] == '#' || dist[y][x] != -1) continue;
            dist[y][x] = dist[r][c] + 1;
            q.push({y, x});
        }
    }
    cout << answer << "\n";
}
