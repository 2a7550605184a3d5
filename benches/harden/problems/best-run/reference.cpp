#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    long long best = -1e18, run = 0;
    for (int i = 0; i < n; i++) {
        run = max(run, 0LL) + a[i];
        best = max(best, run);
    }
    cout << best << "\n";
}
