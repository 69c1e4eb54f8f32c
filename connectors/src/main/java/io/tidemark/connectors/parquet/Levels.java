package io.tidemark.connectors.parquet;

import io.tidemark.engine.batch.Bytes;
import io.tidemark.engine.batch.Vector;
import java.util.Arrays;

/** Which rows of the page that is being written are NULL: Parquet's definition levels. */
final class Levels {
    private int[] levels = {};
    private int rows;
    private int nulls;

    int rows() {
        return rows;
    }

    long memory() {
        return (long) Integer.BYTES * levels.length;
    }

    void add(Vector vector, int from, int to, int nullCount) {
        int total = rows + to - from;
        // Nothing is noted until the page's first NULL.
        if (nulls + nullCount > 0) {
            if (levels.length < total) {
                levels = Arrays.copyOf(levels, Math.max(total, 2 * levels.length));
            }
            if (nulls == 0) {
                Arrays.fill(levels, 0, rows, 1);
            }
            for (int row = from; row < to; row++) {
                levels[rows + row - from] = vector.isNull(row) ? 0 : 1;
            }
        }
        rows = total;
        nulls += nullCount;
    }

    /** Writes the levels after their length, and starts afresh. */
    void drainTo(Bytes out) {
        Bytes runs = new Bytes();
        if (nulls == 0) {
            Runs.repeatedRun(1, rows, 1, runs);
        } else {
            Runs.encode(levels, rows, 1, runs);
        }
        out.putIntLe(runs.size());
        out.put(runs.array(), 0, runs.size());
        rows = 0;
        nulls = 0;
    }
}
