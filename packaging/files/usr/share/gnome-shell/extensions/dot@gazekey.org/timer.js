import GLib from 'gi://GLib';

export class Timer {
    constructor(action) {
        this._action = action;
        this._source = 0;
    }

    start(seconds) {
        this.stop();
        this._source = GLib.timeout_add(GLib.PRIORITY_DEFAULT, 1000 * seconds, () => {
            this._source = 0;
            this._action();
            return GLib.SOURCE_REMOVE;
        });
    }

    stop() {
        if (this._source)
            GLib.source_remove(this._source);
        this._source = 0;
    }
}
