id: s1
cwd: /work/shop
summary: Répare le panier
