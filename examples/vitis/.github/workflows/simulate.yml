# Builds the project on every commit, runs it in Weft's simulator, and holds the kernel to its cycles.
# Set the repository variables WEFT_REPOSITORY (OWNER/NAME) and WEFT_COMMIT.
name: Simulation
on: [push, pull_request]

jobs:
  simulate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
        with:
          path: project
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.WEFT_REPOSITORY }}
          ref: ${{ vars.WEFT_COMMIT }}
          path: weft
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: weft-${{ vars.WEFT_COMMIT }}
      - name: Install Weft
        run: |
          weft/scripts/quickstart
          cmake --install weft/build --prefix /usr/local
          apt-get install -y make opencl-clhpp-headers
      - name: Build and run
        working-directory: project
        run: weft vitis --budget budget.csv --junit junit.xml -- make run TARGET=hw_emu PLATFORM=weft
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: junit
          path: project/junit.xml
