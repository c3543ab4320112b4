# A 3x3 box blur of four pixels a thread through a large tile, on two SMs so that every block can be seen.
# Try --shared 24K: a fourth block fits.
title: Box blur, limited by shared memory
gpu: rtx3080
hardware:
  sms: 2
kernels:
  - name: blur
    grid: 4x4
    block: 16x16
    registers: 32
    shared: 30 KiB
    program: |
      imad p, block, thread    # p = &image[y][x]
      ldg  pixels, p bytes=16  # float4 pixels = *p
      sts  pixels bytes=16     # tile[ty][tx] = pixels
      bar                      # __syncthreads()
      repeat 9                 # for each neighbour
        lds  n bytes=16        #   n = tile[ty + dy][tx + dx]
        repeat 4               #   for each of its pixels
          fadd sum, sum, n     #     sum += n
        end
      end
      fmul sum, sum, ninth     # sum /= 9
      stg  sum, p bytes=16     # out[y][x] = sum
expect:
  - blocks_per_sm == 3
  - limited_by == shared
  - theoretical_occupancy_pct == 50
