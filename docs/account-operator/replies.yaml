# What the service answers, for `accounts render --replies`.
https://users.example.com/users?name=default.alice: [{id: u1, name: default.alice}]
https://users.example.com/users/u1/motto: Festina lente
