import sys

MOD = 1000000007
data = list(map(int, sys.stdin.read().split()))
n, m = data[0], data[1]
rivals = [[] for _ in range(n + 1)]
for i in range(m):
    a, b = data[2 * i + 2], data[2 * i + 3]
    rivals[a].append(b)
    rivals[b].append(a)
team = [0] * (n + 1)
ways = 1
for start in range(1, n + 1):
    if team[start] != 0:
        continue
    ways = ways * 2 % MOD
    team[start] = 1
    stack = [start]
    while stack:
        at = stack.pop()
        for other in rivals[at]:
            if team[other] == 0:
                team[other] = -team[at]
                stack.append(other)
            elif team[other] == team[at]:
                ways = 0
print(ways)
