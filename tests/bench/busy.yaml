title: Tiles that keep an H100 busy
gpu: h100
kernels:
  - name: tiles
    grid: 40000
    block: 256
    registers: 32
    shared: 8 KiB
    program: |
      repeat 6..10
        ldg  v l2=80%
        sts  v
        bar
        repeat 12
          lds  a
          ffma x, a, x
          ffma y, a, y
          ffma z, a, z
          iadd i, i
          ffma x, a, x
          ffma y, a, y
          ffma z, a, z
        end
      end
      stg  x
