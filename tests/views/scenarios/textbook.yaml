title: A textbook GPU
gpu: toy
hardware: {sms: 2, warps_per_sm: 12, shared_per_sm: 1536, shared_per_block: 1536, shared_opt_in: 1536}
kernels:
  - name: conv
    grid: 9
    block: 128
    shared: 520
    program: |
      ldg  v             # v = in[i]
      sts  v             # tile[t] = v
      bar                # __syncthreads()
      repeat 3
        lds  a           # tile[t + k]
        ffma sum, a, sum
      end
      if lane < 12
        stg sum          # out[i] = sum
      end
