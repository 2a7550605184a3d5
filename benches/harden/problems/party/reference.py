n = int(input())
boss = [0] + [int(it) - 1 for it in input().split()]
come = list(map(int, input().split()))
stay = [0] * n
for i in range(n - 1, 0, -1):
    come[boss[i]] += stay[i]
    stay[boss[i]] += max(come[i], stay[i])
print(max(come[0], stay[0]))
