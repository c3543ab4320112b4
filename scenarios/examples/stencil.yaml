# A five-point stencil on a 2048 x 1024 grid. Each block stages a 32 x 8 tile with its halo, and the threads at the
# tile's edges diverge to fetch it. The halo's hit rate is an estimate: neighbouring blocks read the same lines.
title: Five-point stencil, with divergence at the halo
gpu: a100
kernels:
  - name: stencil
    grid: 64x128
    block: 32x8
    registers: 24
    static_shared: 1360
    program: |
      imad p, block, thread            # p = &u[y][x]
      ldg  centre, p                   # centre = *p
      if warp % 7 == 0                 # if (ty == 0 || ty == 7)
        ldg  row, p l2=80%             #   the cell above or below the tile
      end
      if lane % 31 == 0                # if (tx == 0 || tx == 31)
        ldg  side, p sectors=2 l2=80%  #   the cell beside the tile
        sts  side
      end
      if warp % 7 == 0
        sts  row
      end
      sts  centre                      # tile[ty + 1][tx + 1] = centre
      bar                              # __syncthreads()
      lds  north
      lds  south
      lds  east
      lds  west
      fadd sum, north, south
      fadd sum, sum, east
      fadd sum, sum, west
      ffma sum, centre, -4, sum        # the Laplacian
      ffma next, sum, dt, centre
      stg  next, p                     # v[y][x] = centre + dt * sum
expect:
  - theoretical_occupancy_pct == 100
  - active_threads_per_warp < 32
  - top_stall == long_scoreboard
