using Shop.Orders;

namespace Shop.Billing;

public class Invoice
{
    public bool IsDue(OrderStatus status) => status == OrderStatus.Dispatched;
}
