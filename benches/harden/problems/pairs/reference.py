n, k = map(int, input().split())
seen = {}
total = 0
for value in map(int, input().split()):
    total += seen.get(k - value, 0)
    seen[value] = seen.get(value, 0) + 1
print(total)
