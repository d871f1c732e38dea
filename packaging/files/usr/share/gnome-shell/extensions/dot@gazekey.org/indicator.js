// The watcher's state in the top bar, while a watch runs.
import GLib from 'gi://GLib';
import St from 'gi://St';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as PanelMenu from 'resource:///org/gnome/shell/ui/panelMenu.js';

import {Timer} from './timer.js';

const SILENCE_SECONDS = 3; // a watch reports once a second

export class Indicator {
    constructor(engine) {
        this._engine = engine;
        this._button = null;
        this._silence = new Timer(() => this.hide());
    }

    show(state) {
        if (Main.sessionMode.isLocked)
            return;
        if (!this._button)
            this._add();
        this._icon.icon_name = state === 'paused' ? 'view-conceal-symbolic' : 'view-reveal-symbolic';
        this._button.accessible_name = `gazekey: ${state}`;
        this._silence.start(SILENCE_SECONDS);
    }

    hide() {
        this._silence.stop();
        this._button?.destroy();
        this._button = null;
    }

    _add() {
        const user = GLib.get_user_name();
        this._icon = new St.Icon({style_class: 'system-status-icon'});
        this._button = new PanelMenu.Button(0.5, 'gazekey');
        this._button.add_child(this._icon);
        this._offer('Pause for 15 minutes', 'PauseWatch', '(sub)', [user, 900, false]);
        this._offer('Free the camera for a call', 'PauseWatch', '(sub)', [user, 3600, true]);
        this._offer('Resume', 'ResumeWatch', '(s)', [user]);
        Main.panel.addToStatusArea('gazekey', this._button);
    }

    _offer(text, ...call) {
        this._button.menu.addAction(text, async () => {
            const [status, message] = await this._engine.call(...call).catch(error => ['error', error.message]);
            if (status !== 'ok')
                Main.notify('gazekey', message);
        });
    }
}
