// Lends the shell's screen to gazekey's engine. Nothing here decides anything: PAM grants or refuses.
import Gio from 'gi://Gio';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {Display} from './display.js';
import {Engine, NAME} from './engine.js';
import {camerasMonitor} from './monitor.js';
import {Timer} from './timer.js';

const RETRY_SECONDS = 2; // the engine refuses while another session is on the screen

export default class {
    enable() {
        this._owner = null;
        this._retry = new Timer(() => this._restart());
        this._watch = Gio.DBus.system.watch_name(NAME, Gio.BusNameWatcherFlags.NONE,
            (_bus, _name, owner) => this._restart(owner), () => this._restart(null));
        Main.layoutManager.connectObject('monitors-changed', () => this._restart(), this);
        this._devices = Gio.File.new_for_path('/dev').monitor_directory(Gio.FileMonitorFlags.NONE, null);
        this._devices.connect('changed', (_monitor, file, _other, change) => {
            const plugged = [Gio.FileMonitorEvent.CREATED, Gio.FileMonitorEvent.DELETED].includes(change);
            if (plugged && file.get_basename().startsWith('video'))
                this._restart();
        });
    }

    // The shell does not call this on locking, since the dot is drawn on the lock screen too.
    disable() {
        Gio.DBus.system.unwatch_name(this._watch);
        Main.layoutManager.disconnectObject(this);
        this._devices.cancel();
        this._restart(null);
    }

    _restart(owner = this._owner) {
        this._owner = owner;
        this._retry.stop();
        this._serving?.cancel();
        this._serving = new Gio.Cancellable();
        if (owner && Main.layoutManager.primaryMonitor) {
            this._serve(owner, this._serving).catch(error => {
                if (!error.matches?.(Gio.IOErrorEnum, Gio.IOErrorEnum.CANCELLED))
                    console.warn(`gazekey: ${error.message}`);
            });
        }
    }

    async _serve(owner, cancellable) {
        const monitor = await camerasMonitor(cancellable);
        const engine = await Engine.connect(owner, cancellable);
        let display;
        try {
            cancellable.set_error_if_cancelled();
            display = new Display(engine, monitor);
            await engine.call('ServeScreen', '((dd)sb)', [display.area, 'gnome-shell', true], cancellable);
            this._retry.start(RETRY_SECONDS);
        } finally {
            display?.destroy();
            engine.close();
        }
    }
}
