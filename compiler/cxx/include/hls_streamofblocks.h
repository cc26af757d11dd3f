// hls::stream_of_blocks: a queue of arrays. A lock has a copy of its block, which passes element by element.
#ifndef WEFT_HLS_STREAMOFBLOCKS_H
#define WEFT_HLS_STREAMOFBLOCKS_H

#include "hls_stream.h"

#include <type_traits>

namespace hls {

template <class Block, int Depth = 2> class stream_of_blocks;

template <class Block> class stream_of_blocks<Block, 2> {
  public:
    typedef typename std::remove_all_extents<Block>::type element;
    enum {
        length = sizeof(Block) / sizeof(element)
    };

    stream_of_blocks(const char *name = "hls::stream_of_blocks") : elements(name) {}
    bool empty() const {
        return elements.empty();
    }
    bool full() const {
        return elements.full();
    }

    stream<element, 2 * length> elements;
};

template <class Block, int Depth> class stream_of_blocks : public stream_of_blocks<Block, 2> {
  public:
    stream_of_blocks(const char *name = "hls::stream_of_blocks") : stream_of_blocks<Block, 2>(name) {
        weft_stream::declare_depth<Depth * stream_of_blocks<Block, 2>::length>(&this->elements);
    }
};

template <class Block> class read_lock {
  public:
    read_lock(stream_of_blocks<Block> &blocks) {
        for (int index = 0; index < blocks.length; index++)
            blocks.elements.read(((typename stream_of_blocks<Block>::element *)block)[index]);
    }
    read_lock(const read_lock &) = delete;
    operator Block &() {
        return block;
    }

  private:
    Block block;
};

template <class Block> class write_lock {
  public:
    write_lock(stream_of_blocks<Block> &blocks) : target(&blocks) {}
    write_lock(const write_lock &) = delete;
    ~write_lock() {
        for (int index = 0; index < target->length; index++)
            target->elements.write(((typename stream_of_blocks<Block>::element *)block)[index]);
    }
    operator Block &() {
        return block;
    }

  private:
    stream_of_blocks<Block> *target;
    Block block;
};

} // namespace hls

#endif
