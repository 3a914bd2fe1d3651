//! A relay for one loopback connection, with a delay and a rate that can change.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

pub struct Link {
    pub port: u16,
    kbit: Arc<AtomicU32>,
}

impl Link {
    pub fn to(server_port: u16, kbit: u32, one_way: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let link = Self { port: listener.local_addr().unwrap().port(), kbit: Arc::new(kbit.into()) };
        let kbit = link.kbit.clone();
        spawn(move || {
            let (client, server) =
                (listener.accept().unwrap().0, TcpStream::connect(("127.0.0.1", server_port)).unwrap());
            carry(client.try_clone().unwrap(), server.try_clone().unwrap(), kbit.clone(), one_way);
            carry(server, client, kbit, one_way);
        });
        link
    }

    pub fn set_rate(&self, kbit: u32) {
        self.kbit.store(kbit, Relaxed);
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, kbit: Arc<AtomicU32>, one_way: Duration) {
    let sleep_until = |time: Instant| sleep(time.saturating_duration_since(Instant::now()));
    let (wire, arrivals) = mpsc::channel();
    to.set_nodelay(true).unwrap();
    spawn(move || {
        let mut packet = [0; 512];
        while let Ok(count @ 1..) = from.read(&mut packet) {
            let sent = Instant::now() + Duration::from_secs_f64(count as f64 / (125.0 * f64::from(kbit.load(Relaxed))));
            let _ = wire.send((sent + one_way, packet[..count].to_vec()));
            sleep_until(sent);
        }
    });
    spawn(move || {
        for (due, packet) in arrivals {
            sleep_until(due);
            let _ = to.write_all(&packet);
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
