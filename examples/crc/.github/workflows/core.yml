# Lints and tests the core on every commit, and keeps its coverage in lcov's format.
# Set the repository variables WEFT_REPOSITORY (OWNER/NAME) and WEFT_COMMIT.
name: Core
on: [push, pull_request]

jobs:
  test:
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
      - name: Install Weft
        run: weft/scripts/quickstart && cmake --install weft/build --prefix /opt/weft
      - name: Build and test
        run: |
          cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH=/opt/weft
          cmake --build build
          ctest --test-dir build -j 4 --output-on-failure
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: |
            build/*.junit.xml
            build/coverage.info
