# C = A x B for a 512 x 128 A and a 128 x 512 B, one thread per element, straight from global memory. Compare with
# matmul-tiled. The hit rates are estimates: the rows and columns that a block reads are shared by its threads.
title: Naive matrix multiply, two global loads per FMA
gpu: rtx3080
kernels:
  - name: matmul
    grid: 32x32
    block: 16x16
    registers: 32
    program: |
      imad pa, block, thread               # pa = &A[row][0]
      imad pb, block, thread               # pb = &B[0][col]
      repeat 128                           # for (k = 0; k < K; k++)
        ldg  a, pa sectors=2 l1=88% l2=95% #   a = A[row][k]
        ldg  b, pb sectors=2 l1=88% l2=95% #   b = B[k][col]
        iadd pa, pa, 4
        iadd pb, pb, pitch
        ffma sum, a, b, sum                #   sum += a * b
      end
      stg  sum                             # C[row][col] = sum
expect:
  - theoretical_occupancy_pct == 100
  - top_stall == long_scoreboard
  - dram_pct < 50
